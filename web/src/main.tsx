import { render } from "preact";

import { watchAddress } from "./address";
import { App } from "./pages/App";
import { Standalone } from "./pages/Standalone";
import type { Report } from "./report/document";
import { watchTheme } from "./theme";

const embedded = document.getElementById("report")?.textContent;

watchTheme();
watchAddress();
render(
  embedded ? <Standalone report={JSON.parse(embedded) as Report} /> : <App />,
  document.body.appendChild(document.createElement("div")),
);
