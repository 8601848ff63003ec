//! NumPy's file for an array, in version 1.0 of its format.

/// What goes before the values, in a file of this many bytes in one dimension.
pub fn npy_header(len: usize) -> Vec<u8> {
    // The description is padded so that the values start at byte 128.
    let description = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({len},)}}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{description:<117}\n").as_bytes()].concat()
}
