import {
  Ban,
  CheckCheck,
  CornerUpRight,
  type IconNode,
  Link,
  Pause,
  Play,
  RotateCcw,
  Scissors,
} from "lucide";

export interface Directive {
  label: string;
  symbol: IconNode;
  /** What it does, shown before it is sent. One without this is sent at once. */
  explains?: string;
  /** The label of its text. */
  asks?: string;
  required?: boolean;
  destroys?: boolean;
}

export const DIRECTIVES: Record<string, Directive> = {
  pause: { label: "Pause", symbol: Pause },
  resume: { label: "Resume", symbol: Play },
  retry: {
    label: "Retry",
    symbol: RotateCcw,
    explains: "Runs the task on from where it ended. An effect is not repeated without a new approval.",
    asks: "Advice",
  },
  redirect: {
    label: "Redirect",
    symbol: CornerUpRight,
    explains: "Stops the task, and runs it on with your instruction.",
    asks: "Instruction",
    required: true,
  },
  complete: {
    label: "Complete by hand",
    symbol: CheckCheck,
    explains: "Stops the task, and gives your result to whatever depends on it.",
    asks: "Result",
    required: true,
  },
  add_dependency: {
    label: "Add a dependency",
    symbol: Link,
    explains: "The task also waits for this one, and gets its result.",
    asks: "Wait for",
    required: true,
  },
  cancel: {
    label: "Cancel the task",
    symbol: Ban,
    explains: "Stops the task. Whatever depends on it is blocked.",
    asks: "Reason",
    destroys: true,
  },
  prune: {
    label: "Prune",
    symbol: Scissors,
    explains: "Cancels the task, and every unfinished task that depends on it.",
    asks: "Reason",
    destroys: true,
  },
};
