/// A folder whose files are created, synced, renamed and deleted one by one, as those of a live
/// table are.
package dev.eddy.io.store;
