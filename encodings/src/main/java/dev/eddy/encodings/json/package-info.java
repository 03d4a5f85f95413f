/// Renders variant values, whether binary or shredded, as JSON text.
package dev.eddy.encodings.json;
