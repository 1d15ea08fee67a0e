interface Request {
  message?: string;
  metadata?: {
    kind?: string;
    tool?: string;
    reason?: string;
    restoredAt?: string;
    problem?: string;
    repeats?: { callId: string; at: string; args: object; status: string }[];
    editedBy?: string;
    before?: object;
  };
}

const FATES: Record<string, string> = {
  awaiting: "Was waiting, may have run since",
  started: "Started",
  unknown: "May have run",
};

/** What an interrupt asks. An approval's `message` adds the warnings that `History` shows in full, so it is not used. */
export function promptOf({ message = "", metadata: { kind, tool, reason, problem } = {} }: Request): string {
  if (kind !== "approval" && kind !== "unknown_outcome") return message;
  const asks = reason ?? `Allow ${tool}?`;
  return problem ? `${asks} (${problem})` : asks;
}

/** What an approver must know before deciding: whether the call may have run, who edited it, and what it may repeat. */
export function History({ metadata: { kind, restoredAt, repeats, editedBy, before } = {} }: Request) {
  const cause = restoredAt
    ? `The database was restored on ${new Date(restoredAt).toLocaleString()} from an earlier copy`
    : kind === "unknown_outcome" && "The server stopped during this call";
  return (
    <>
      {cause && <p className="warning">{cause}, so it may have taken effect already. Check first.</p>}
      {editedBy && (
        <p className="warning">
          {editedBy} changed the arguments, so this replaces the earlier request. Before: {spelt(before)}
        </p>
      )}
      {repeats && (
        <div className="warning" role="note">
          <strong>This may repeat an earlier action.</strong>
          {repeats.map(({ callId, at, args, status }) => (
            <div key={callId}>
              {FATES[status] ?? "Carried out"} ({new Date(at).toLocaleString()}): {spelt(args)}
            </div>
          ))}
        </div>
      )}
    </>
  );
}

const spelt = (args: object = {}) =>
  Object.entries(args)
    .map(([name, value]) => `${name} ${JSON.stringify(value)}`)
    .join(", ");
