import java.sql.*;
import java.util.*;

/** Client mysql|mariadb URL_OPTIONS METHOD STATEMENT...: clients_test.go gives the contract of these scripts. */
public class Client {
  public static void main(String[] args) {
    Map<String, String> env = System.getenv();
    String url = "jdbc:%s://%s:%s/%s?sessionVariables=%s&%s".formatted(
        args[0], env.get("DB_HOST"), env.get("DB_PORT"), env.get("DB_NAME"), env.get("DB_SETTING"), args[1]);
    try (Connection connection = DriverManager.getConnection(url, env.get("DB_USER"), env.get("DB_PASSWORD"))) {
      Statement last = null;
      for (String argument : List.of(args).subList(3, args.length)) {
        if (argument.equals("SHOW WARNINGS")) {
          for (SQLWarning warning = last.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            System.out.println(warning.getErrorCode() + "\t" + warning.getMessage());
          }
          continue;
        }
        if (last != null) {
          last.close();
        }
        List<String> parts = List.of(argument.split("\t"));
        last = run(connection, args[2], parts.get(0), parts.subList(1, parts.size()));
      }
    } catch (SQLException e) {
      System.err.println(e.getErrorCode() + " " + e);
      System.exit(1);
    }
  }

  static Statement run(Connection connection, String method, String sql, List<String> values) throws SQLException {
    boolean query = method.endsWith("executeQuery");
    if (method.startsWith("Statement.")) {
      Statement statement = connection.createStatement();
      show(query ? statement.executeQuery(sql) : statement.execute(sql) ? statement.getResultSet() : null);
      return statement;
    }
    PreparedStatement statement = connection.prepareStatement(sql);
    if (sql.startsWith("INSERT") && !values.isEmpty()) {
      // MariaDB's driver sends a batch without waiting for the replies.
      for (String value : values) {
        statement.setString(1, value);
        statement.addBatch();
      }
      statement.executeBatch();
      return statement;
    }
    for (int i = 0; i == 0 || i < values.size(); i++) {
      if (!values.isEmpty()) {
        statement.setString(1, values.get(i));
      }
      show(query ? statement.executeQuery() : statement.execute() ? statement.getResultSet() : null);
    }
    return statement;
  }

  static void show(ResultSet rows) throws SQLException {
    if (rows == null) {
      return;
    }
    String[] cells = new String[rows.getMetaData().getColumnCount()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = rows.getMetaData().getColumnLabel(i + 1);
    }
    System.out.println(String.join("\t", cells));
    while (rows.next()) {
      for (int i = 0; i < cells.length; i++) {
        cells[i] = rows.getString(i + 1);
      }
      System.out.println(String.join("\t", cells));
    }
  }
}
