import { createStore } from "zustand/vanilla";
import type { ReplyTo } from "../src/bridge/reply.ts";
import { featuresOf } from "../src/index.ts";
import type { Session } from "../src/pi/session.ts";
import { blankSnapshot } from "../src/store/metering.ts";

const idle = (): void => {};
const session = new Proxy(
  { store: createStore(blankSnapshot) },
  { get: (known, name) => Reflect.get(known, name) ?? idle },
);

/** The product's own features with no Pi behind them, for what they declare. */
export const SAMPLE_FEATURES = featuresOf(session as unknown as Session, idle as unknown as ReplyTo);
