/// Decimals as their unscaled integers, whole or in parts.
package dev.eddy.encodings.decimal;
