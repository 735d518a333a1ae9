// Fetched when the gallery is first opened.
export { Gallery } from "./Gallery.tsx";
export { TourPanel } from "./TourPanel.tsx";
