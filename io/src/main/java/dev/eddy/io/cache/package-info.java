/// Fetches segments from a source and checks them, and caches them and the values decoded from
/// them.
package dev.eddy.io.cache;
