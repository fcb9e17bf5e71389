<?xml version="1.0"?>
<!-- A sentry's day. -->
<root BTCPP_format="4" main_tree_to_execute="Sentry">
  <BehaviorTree ID="Sentry">
    <Sequence name="Day">
      <Script code="rounds := 0; mood := 'calm'; alert := false"/>
      <!-- Keep the radio on. -->
      <Action ID="Radio" channel="7" heard="{message}" _onSuccess="rounds += 1"/>
      <SetBlackboard output_key="pause" value="250"/> <!-- In milliseconds. -->
      <Sleep msec="{pause}"/>
      <Fallback _while="rounds < 3 && !alert">
        <Condition ID="Sees" what="{@foe}" _skipIf="rounds"/>
        <SubTree ID="Patrol" speed="1.5" report="{message}"/>
        <SubTree ID="Patrol" _autoremap="true"/>
        <SubTree ID="Elsewhere" mood="{=}"/>
      </Fallback>
      <Switch2 variable="{mood}" case_1="calm" case_2="angry">
        <Repeat num_cycles="2"><Walk speed="1"/></Repeat>
        <Timeout msec="500"><Walk speed="{pause}"/></Timeout>
        <Precondition if="0 < rounds < 9" else="SUCCESS"><Radio channel="8"/></Precondition>
      </Switch2>
      <Parallel success_count="1" failure_count="-1">
        <LoopInt queue="1;2;3" value="{post}"><Radio channel="{post}"/></LoopInt>
        <RunOnce><Script code="flags := flags | 4"/></RunOnce>
        <BlackboardCheckInt value_A="{post}" value_B="2" return_on_mismatch="SUCCESS"><AlwaysFailure/></BlackboardCheckInt>
      </Parallel>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Patrol">
    <ReactiveSequence>
      <ScriptCondition code="speed > 0 && @foe != 'none'"/>
      <Walk speed="{speed}" _failureIf="speed > 9" _onFailure="report := speed > 5 ? 'fast' : 'stuck'"/>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Radio">
      <input_port name="channel" type="unsigned int" default="1">Which one &amp; why.</input_port>
      <input_port name="timeout" type="std::chrono::milliseconds"/>
      <output_port name="heard" type="std::string"/>
    </Action>
    <Action ID="Walk">
      <input_port name="speed" type="double"/>
      <input_port name="route" type="std::vector&lt;game::Pose&gt;" default="{route}"/>
    </Action>
  </TreeNodesModel>
</root>
