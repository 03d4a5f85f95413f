/// ALP and ALP-RD. The first stores floats as scaled integers. The second splits their bits, and
/// keeps the high ones in a small dictionary.
package dev.eddy.encodings.alp;
