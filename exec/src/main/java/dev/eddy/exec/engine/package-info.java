/// The life of engines, prepared queries and cursors, behind the API.
package dev.eddy.exec.engine;
