export interface Lazy<T> {
  (): Promise<T>;
  /** The value if it was ever asked for, without making it. */
  ifStarted(): Promise<T | undefined>;
}

/** Makes a value on first use and keeps it. A failure is not kept, so the next use tries again. */
export function lazy<T>(make: () => Promise<T>): Lazy<T> {
  let made: Promise<T> | undefined;
  const get = (): Promise<T> => {
    made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    });
    return made;
  };
  return Object.assign(get, { ifStarted: async () => made?.catch(() => undefined) });
}
