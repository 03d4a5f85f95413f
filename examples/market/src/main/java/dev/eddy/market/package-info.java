/// A small market-data service on two live tables.
package dev.eddy.market;
