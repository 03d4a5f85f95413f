/// Arrays that are not compressed, and wrappers that only add nulls or change the type.
package dev.eddy.encodings.plain;
