// The views that are one click away. They are fetched together, when the first of them is opened.
export { Compare } from "./Compare.tsx";
export { Inspector } from "./Inspector.tsx";
export { Registers } from "./Registers.tsx";
export { Run } from "./run/Run.tsx";
export { Timeline } from "./Timeline.tsx";
