/// Timestamps split into days, seconds and fractions of a second.
package dev.eddy.encodings.datetime;
