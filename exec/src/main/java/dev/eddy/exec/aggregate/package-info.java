/// Hash aggregation: numbers the groups of rows, and keeps each aggregate's running value for them.
///
/// [dev.eddy.exec.aggregate.GroupTable] is the entry point. Its state is paged, and no call does
/// work in proportion to the number of groups.
package dev.eddy.exec.aggregate;
