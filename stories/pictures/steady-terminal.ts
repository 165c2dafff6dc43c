import { setCapabilities } from "@earendil-works/pi-tui";

// The same pictures on every machine. Pi decides whether to write bold as it loads, so this must be imported first.
Object.assign(process.env, { TZ: "UTC", FORCE_COLOR: "3" });
delete process.env.NO_COLOR;
setCapabilities({ images: null, trueColor: true, hyperlinks: false });
