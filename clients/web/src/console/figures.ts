export const count = (value: number) => value.toLocaleString("en");

/** A small amount keeps two digits, so that a cheap model does not look free, nor 1.4 cents like 1. */
export const dollars = (value: number) =>
  value.toLocaleString("en", {
    style: "currency",
    currency: "USD",
    ...(value < 0.1 && { maximumFractionDigits: 3 }),
    ...(value > 0 && value < 0.01 && { maximumSignificantDigits: 2 }),
  });

export const costOf = ({ cost, unpricedCalls }: { cost?: number; unpricedCalls?: number }) =>
  cost === undefined ? "Unknown" : `${unpricedCalls ? "≥ " : ""}${dollars(cost)}`;
