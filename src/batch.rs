//! Many games over plain slices.
