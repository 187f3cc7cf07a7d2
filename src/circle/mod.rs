//! Circle Markers.
