import { type ReactNode, useState } from "react";
import { explain } from "./server";

interface Props {
  title: string;
  /** The label of the button that calls `onSubmit`. */
  action: string;
  onSubmit: () => unknown;
  /** Without this, the dialog cannot be dismissed. */
  onClose?: () => void;
  children?: ReactNode;
}

const open = (dialog: HTMLDialogElement | null) => dialog?.showModal();

/** A modal form. If `onSubmit` fails, it stays open with what was typed, and gives the cause. */
export function Dialog({ title, action, onSubmit, onClose, children }: Props) {
  const [problem, setProblem] = useState<string>();
  async function submit() {
    try {
      await onSubmit();
      onClose?.();
    } catch (error) {
      setProblem(explain(error));
    }
  }
  return (
    <dialog ref={open} aria-label={title} onClose={onClose ?? ((event) => open(event.currentTarget))}>
      <form action={submit}>
        <h2>{title}</h2>
        {children}
        {problem && <p role="alert">{problem}</p>}
        <div className="actions">
          {onClose && (
            <button type="button" onClick={onClose}>
              Go back
            </button>
          )}
          <button type="submit" className="primary">
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
