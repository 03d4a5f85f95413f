/// Frame of reference: integers as distances from one base value.
package dev.eddy.encodings.frame;
