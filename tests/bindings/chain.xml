<TriggernometryExport>
  <ExportedFolder Name="Chain" Enabled="true"><Triggers>
    <Trigger Name="Ask" Enabled="true" RegularExpression="^ask$" Sequential="True"><Actions>
      <Action OrderNumber="1" ActionType="NamedCallback" NamedCallbackName="Side" />
      <Action OrderNumber="2" ActionType="UseTTS" UseTTSTextExpression="${v:side} ${v:myIdx}" />
    </Actions></Trigger>
    <Trigger Name="Answer" Enabled="false" RegularExpression="^answer$"><Actions>
      <Action OrderNumber="1" ActionType="UseTTS" UseTTSTextExpression="${_me.Name}" />
    </Actions></Trigger>
    <Trigger Name="Shout" Enabled="false" RegularExpression="^shout$"><Actions>
      <Action OrderNumber="1" ActionType="UseTTS" UseTTSTextExpression="Hey" />
    </Actions></Trigger>
    <Trigger Name="Ring" Enabled="true"><Actions>
      <Action OrderNumber="1" ActionType="NamedCallback" NamedCallbackName="PictoACT"
        NamedCallbackParam="Omen: Circle&#xA;Pos: 100, 103&#xA;Scale: 5&#xA;t: 2" />
    </Actions></Trigger>
  </Triggers></ExportedFolder>
</TriggernometryExport>
