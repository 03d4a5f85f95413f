/// Dictionary encoding: the distinct values, and a code for each row.
package dev.eddy.encodings.dict;
