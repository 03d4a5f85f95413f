/// Keys as bytes, and the indexes and the sort order that a file stores.
package dev.eddy.io.index;
