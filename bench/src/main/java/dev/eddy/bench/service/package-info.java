/// Long runs of mixed requests, which check every row.
package dev.eddy.bench.service;
