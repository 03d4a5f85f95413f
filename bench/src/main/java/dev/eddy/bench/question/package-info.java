/// Groups, sorts and expressions on unsorted rows, as Eddy and DuckDB run them.
package dev.eddy.bench.question;
