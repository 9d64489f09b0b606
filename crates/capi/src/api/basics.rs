//! Handles, errors and engines

use std::ffi::c_char;

use crate::{
    boundary::{guard, last_message},
    engines::{self, Object},
    named,
    pointers::Out,
    values::object,
};

/// The version of this header. It rises when something is added.
pub const MAQ_VERSION: u32 = 1;

/// An engine, a node or an asset; 0 is none. Once the thing is gone, using its handle is an error.
pub type maq_handle = u64;
pub type maq_engine = maq_handle;
pub type maq_node = maq_handle;
pub type maq_asset = maq_handle;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum maq_result {
    MAQ_OK = 0,
    /// A pointer is NULL or not aligned.
    MAQ_ERROR_POINTER = 1,
    /// A text is not UTF-8.
    MAQ_ERROR_UTF8 = 2,
    /// A handle is 0, stale, of the wrong kind or another engine's.
    MAQ_ERROR_HANDLE = 3,
    /// The engine is another thread's, or in the middle of a call.
    MAQ_ERROR_THREAD = 4,
    /// There is no such property or option, or it can only be read.
    MAQ_ERROR_PROPERTY = 5,
    /// A value has the wrong type or range, or data is damaged.
    MAQ_ERROR_VALUE = 6,
    /// There is no such file, asset, node, clip or action, or the property is unset.
    MAQ_ERROR_NOT_FOUND = 7,
    /// This system, this version or the engine's state does not allow it.
    MAQ_ERROR_UNSUPPORTED = 8,
    /// A count or a size is past its limit.
    MAQ_ERROR_LIMIT = 9,
    /// The system could not read or write.
    MAQ_ERROR_IO = 10,
    /// The GPU, its driver or the window system failed.
    MAQ_ERROR_DEVICE = 11,
    /// A bug in Maquette has stopped the engine. It can only be destroyed.
    MAQ_ERROR_BUG = 12,
}

/// The library's MAQ_VERSION. A program works with a library whose version is at least its header's.
#[unsafe(no_mangle)]
pub extern "C" fn maq_version() -> u32 {
    MAQ_VERSION
}

/// The cause and the fix of this thread's last error; "" if it has had none. The next error writes over it.
#[unsafe(no_mangle)]
pub extern "C" fn maq_last_error() -> *const c_char {
    last_message()
}

/// Makes an engine with an empty scene and no window. It opens the GPU when it first draws. `options` are any of its
/// properties, such as {"size": [640, 360]}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_create_engine(options: *const c_char, engine: *mut maq_engine) -> maq_result {
    guard(|| {
        let (engine, options) = unsafe { (Out::new("engine", engine)?, object("options", options)?) };
        engine.put(engines::create(|session| {
            options
                .iter()
                .try_for_each(|(path, value)| named::set(session, Object::Engine, path, value.clone()))
        })?);
        Ok(())
    })
}

/// Closes an engine's window, and frees it with all its nodes and assets.
#[unsafe(no_mangle)]
pub extern "C" fn maq_destroy_engine(engine: maq_engine) -> maq_result {
    guard(|| engines::destroy(engine))
}
