/// A file's tree of layouts, which says where each column's rows and zone maps lie, and the
/// footer's tables that the tree refers to.
package dev.eddy.io.layout;
