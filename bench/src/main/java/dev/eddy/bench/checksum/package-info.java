/// Adds up every value of a result, so that engines can be shown to agree.
package dev.eddy.bench.checksum;
