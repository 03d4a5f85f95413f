/// One value for every row.
package dev.eddy.encodings.constant;
