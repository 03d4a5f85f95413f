/// Random tables of every type, written with the API and read back.
package dev.eddy.testkit.write;
