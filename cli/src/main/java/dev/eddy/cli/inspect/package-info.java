/// Describes a file's layout, encodings and sizes, for `eddy inspect`.
package dev.eddy.cli.inspect;
