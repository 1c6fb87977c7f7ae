package io.github.sessiontimer.recipes;

import static org.mockito.Mockito.mock;

import io.github.sessiontimer.autoconfigure.Page;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** The classes of docs/recipes.md, configured by that page's own YAML. */
@SpringBootConfiguration
@ComponentScan
@EnableTransactionManagement
class RecipesApplication {

    @Bean
    static BeanFactoryPostProcessor yamlOfThePage(ConfigurableEnvironment environment) {
        return beans -> Page.at("docs/recipes.md").blocks("yaml").forEach(block -> block.addTo(environment));
    }

    @Bean
    Orders orders() {
        return mock(Orders.class);
    }

    @Bean
    Tenants tenants() {
        return mock(Tenants.class);
    }

    @Bean
    Tickets tickets() {
        return mock(Tickets.class);
    }

    @Bean
    Sms sms() {
        return mock(Sms.class);
    }

    @Bean
    DataSource dataSource() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    @Bean
    Database database(DataSource dataSource) {
        return new Database(dataSource);
    }
}
