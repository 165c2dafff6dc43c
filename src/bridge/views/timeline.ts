import type { BrowserProps } from "../../../components/timeline/browser.tsx";
import type { Report } from "../../timeline/report.ts";
import type { View } from "../view.ts";

export const browserView: View<BrowserProps> = async () =>
  (await import("../../../components/timeline/browser.tsx")).Browser;

export const recordTextView: View<Report> = async () =>
  (await import("../../../components/timeline/record-text.tsx")).RecordText;
