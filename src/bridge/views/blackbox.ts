import type { BrowserProps } from "../../../components/blackbox/browser.tsx";
import type { Report } from "../../features/blackbox/report.ts";
import type { View } from "../view.ts";

export const browserView: View<BrowserProps> = async () =>
  (await import("../../../components/blackbox/browser.tsx")).Browser;

export const recordTextView: View<Report> = async () =>
  (await import("../../../components/blackbox/record-text.tsx")).RecordText;
