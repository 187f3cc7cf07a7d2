//! Memory for NumPy arrays that is used again and again.

use std::sync::{Arc, Weak};

use numpy::ndarray::{ArrayViewD, IxDyn};
use numpy::{Element, PyArray};
use pyo3::prelude::*;

use crate::bindings::fork::ForkSafeMutex;
use crate::bindings::memory::check_room;

/// How many dropped buffers a pool keeps. `step = batch.step(...)` needs one.
const MAX_SPARES: usize = 2;

/// Buffers of one size that are not in use.
pub type Pool = ForkSafeMutex<Vec<Vec<u8>>>;

/// The memory behind an array. It goes back to its pool when the array and all its views are gone.
///
/// The page faults of fresh memory would cost a large batch more than its moves do.
#[pyclass(frozen, module = "roundel._native")]
pub struct PooledBuffer {
    pub bytes: Vec<u8>,
    pool: Weak<Pool>,
}

impl PooledBuffer {
    /// `size` must be the same for every buffer of a pool.
    pub fn new(pool: &Arc<Pool>, size: usize) -> PyResult<Self> {
        let spare = pool.lock().pop();
        if spare.is_none() {
            check_room(size, "games")?;
        }
        Ok(Self {
            bytes: spare.unwrap_or_else(|| vec![0; size]),
            pool: Arc::downgrade(pool),
        })
    }

    /// # Safety
    ///
    /// The bytes must be valid as `T`s, which must need no alignment.
    pub unsafe fn into_array<'py, T: Element>(
        mut self,
        py: Python<'py>,
        shape: &[usize],
    ) -> PyResult<Bound<'py, PyAny>> {
        assert_eq!(
            shape.iter().product::<usize>() * size_of::<T>(),
            self.bytes.len()
        );
        let data = self.bytes.as_mut_ptr().cast::<T>();
        let owner = Bound::new(py, self)?.into_any();
        // SAFETY: the shape covers exactly the bytes, which the owner does not move, read or write
        // until it is dropped. The array keeps the owner alive.
        let array = unsafe {
            PyArray::borrow_from_array(&ArrayViewD::from_shape_ptr(IxDyn(shape), data), owner)
        };
        Ok(array.into_any())
    }
}

impl Drop for PooledBuffer {
    fn drop(&mut self) {
        if let Some(pool) = self.pool.upgrade()
            && let mut spares = pool.lock()
            && spares.len() < MAX_SPARES
        {
            spares.push(std::mem::take(&mut self.bytes));
        }
    }
}
