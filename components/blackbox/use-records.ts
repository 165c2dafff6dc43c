import { useEffect, useState } from "react";
import { useEnvironment } from "../../hooks/environment.ts";
import type { BlackboxRecord } from "../../src/features/blackbox/record.ts";

export type ReadRecords = () => Iterator<readonly BlackboxRecord[]>;

interface Records {
  /** Newest first. */
  readonly records: readonly BlackboxRecord[];
  readonly isWhole: boolean;
  /** Reads the rest at once. */
  readonly whole: () => readonly BlackboxRecord[];
}

/** A screen of the newest records at once, and all of them when the rest has been read between keys. */
export function useRecords(read: ReadRecords): Records {
  const { height } = useEnvironment();
  const [reader] = useState(() => {
    const [slices, records] = [read(), [] as BlackboxRecord[]];
    const more = (): boolean => {
      const { done, value } = slices.next();
      for (const record of done ? [] : value) records.push(record);
      return !done;
    };
    return { records, more };
  });
  const [shown, setShown] = useState(() => {
    let hasMore = true;
    while (hasMore && reader.records.length < height) hasMore = reader.more();
    return { records: [...reader.records], isWhole: !hasMore };
  });
  useEffect(() => {
    if (shown.isWhole) return;
    const step = (): void => {
      if (reader.more()) waiting = setImmediate(step);
      else setShown({ records: reader.records, isWhole: true });
    };
    let waiting = setImmediate(step);
    return () => clearImmediate(waiting);
  }, [reader, shown.isWhole]);
  const whole = (): readonly BlackboxRecord[] => {
    while (reader.more());
    return reader.records;
  };
  return { ...shown, whole };
}
