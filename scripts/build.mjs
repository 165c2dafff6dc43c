import { rmSync } from "node:fs";
import { bundle } from "./bundle.mjs";

rmSync(new URL("../dist", import.meta.url), { recursive: true, force: true });
await bundle();
