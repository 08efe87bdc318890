import { render } from "preact";

import { watchAddress } from "./address";
import { App } from "./pages/App";
import { type Embedded, Standalone } from "./pages/Standalone";
import { watchTheme } from "./theme";

const embedded = document.getElementById("report")?.textContent;

watchTheme();
watchAddress();
render(
  embedded ? <Standalone {...(JSON.parse(embedded) as Embedded)} /> : <App />,
  document.body.appendChild(document.createElement("div")),
);
