/// Numbers the distinct keys of rows, a batch at a time: for groups, and for `count(DISTINCT)`.
///
/// [KeyIds] is the way in. It knows nothing of aggregates, and keeps a record for each key that its
/// user may fill.
package dev.eddy.exec.keys;
