module example {
  requires com.zaxxer.hikari;
  requires dev.eddy;
  requires java.sql;

  // Eddy makes and reads this package's records.
  opens example to
      dev.eddy;
}
