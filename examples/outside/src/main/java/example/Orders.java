package example;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.eddy.Appender;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.data.Schema;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/// Writes a live table in a folder, and reads it as records and through a pool of JDBC connections.
public final class Orders {
  record Order(long id, int size) {}

  private Orders() {}

  public static void main(String[] arguments) throws SQLException {
    Path folder = Path.of(arguments[0]);
    try (Eddy eddy = Eddy.create();
        LiveTable orders =
            eddy.live(folder.resolve("orders"), Schema.of(Order.class)).key("id").open();
        Appender in = orders.appender()) {
      in.append(new Order(1, 100)).append(new Order(1, 250)).commit();
      orders.select().prepare(Order.class).list().forEach(System.out::println);
      System.out.println(totalThroughJdbc(folder));
    }
  }

  private static long totalThroughJdbc(Path folder) throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl("jdbc:eddy:" + folder);
    try (HikariDataSource pool = new HikariDataSource(config);
        Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet total = statement.executeQuery("SELECT sum(size) FROM orders")) {
      total.next();
      return total.getLong(1);
    }
  }
}
