import { type ComponentType, type ReactElement, useMemo } from "react";
import { EnvironmentContext, useEnvironment } from "../../hooks/environment.ts";
import { Browser, type BrowserProps } from "./browser.tsx";

interface InnerProps {
  readonly onBack: () => void;
}

/** The browser inside another view, to which closing it returns. */
export function innerBrowser(props: BrowserProps): ComponentType<InnerProps> {
  return ({ onBack }) => <InnerBrowser {...props} onBack={onBack} />;
}

function InnerBrowser({ onBack, ...props }: BrowserProps & InnerProps): ReactElement {
  const outer = useEnvironment();
  const environment = useMemo(() => ({ ...outer, close: onBack }), [outer, onBack]);
  return (
    <EnvironmentContext value={environment}>
      <Browser {...props} />
    </EnvironmentContext>
  );
}
