import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { render } from "preact";
import { App } from "./frame/app.tsx";
import { superviseRuns } from "./runs/controller.ts";

superviseRuns();
render(<App />, document.getElementById("app") as HTMLElement);
