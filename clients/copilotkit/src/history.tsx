interface Request {
  message?: string;
  metadata?: {
    tool?: string;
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

/** An interrupt's message, without the sentences about repeats and edits that `History` shows in full. */
export function promptOf({ message = "", metadata: { tool, repeats, editedBy } = {} }: Request): string {
  const starts = [
    repeats ? message.lastIndexOf(`This may be a repeat: ${tool} with `) : -1,
    editedBy ? message.lastIndexOf(`${editedBy} has changed the arguments.`) : -1,
  ];
  const start = Math.min(...starts.filter((index) => index >= 0));
  return message.slice(0, start).trim();
}

/** What an approver must know before deciding: who edited the call, and the earlier calls that it may repeat. */
export function History({ metadata: { repeats, editedBy, before } = {} }: Request) {
  return (
    <>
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
