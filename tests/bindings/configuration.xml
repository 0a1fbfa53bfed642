<Configuration>
  <Root Name="Local" Enabled="true" />
  <RepositoryRoot Enabled="true"><Repositories>
    <Repository Enabled="true" Name="Chain" Address="chain" NewBehavior="AlwaysEnable" />
  </Repositories></RepositoryRoot>
</Configuration>
