//! Lets a caller stop long work.

/// The caller asked for the work to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Long work calls this on the caller's thread, about once a millisecond, and stops on an error.
pub type Poll<'a> = &'a dyn Fn() -> Result<(), Interrupted>;

/// The poll that never interrupts.
pub fn never() -> Result<(), Interrupted> {
    Ok(())
}
