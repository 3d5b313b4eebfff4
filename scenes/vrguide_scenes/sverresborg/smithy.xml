<?xml version="1.0" encoding="UTF-8"?>
<!-- The words are rows of texts.csv. Each line follows the last, however long that is in the visit's language. -->
<vgs:script xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:vgs="urn:vrguide:vgs">

  <vgs:block id="work" actor="smith">
    <vgs:create id="smith" name="smith"/>
    <gazeShift id="look" target="smithy_l1" influence="SHOULDER"/>
    <gesture id="hammer" lexeme="HAMMER" target="smithy_l1" vgs:repetition="4"/>
  </vgs:block>

  <vgs:block id="hail" actor="guide" time="work:hammer:ready">
    <gazeShift id="look" target="smith" influence="WAIST"/>
    <speech id="say" vgs:text="smithy.hail" start="look:end"/>
    <gesture id="greet" lexeme="WAVE" stroke="say:day"/>
    <faceLexeme id="brows" lexeme="RAISE_BROWS" attackPeak="say:ask" relax="say:end"/>
  </vgs:block>

  <!-- APPEND lets him finish his blows first. -->
  <vgs:block id="rivets" actor="smith" time="hail:say:end" composition="APPEND">
    <gazeShift id="look" target="guide" influence="SHOULDER"/>
    <speech id="say" vgs:text="smithy.rivets" start="look:end"/>
    <head id="sigh" lexeme="SHAKE" amount="0.3" stroke="say:again"/>
  </vgs:block>

  <vgs:block id="swords" actor="guide" time="rivets:say:end">
    <faceLexeme id="brows" lexeme="RAISE_BROWS" amount="0.7"/>
    <speech id="say" vgs:text="smithy.swords" start="brows:attackPeak"/>
    <gaze id="glance" target="ego" ready="say:guest"/>
    <gesture id="show" lexeme="PRESENT" mode="RIGHT_HAND" stroke="say:guest"/>
  </vgs:block>

  <!-- He has heard that before, and strikes once more before he answers. -->
  <vgs:block id="unmoved" actor="smith" time="swords:say:start">
    <gaze id="look" target="smithy_l1" influence="SHOULDER" relax="lay:relax"/>
    <gesture id="hammer" lexeme="HAMMER" target="smithy_l1"/>
    <vgs:putDown id="lay" prop="hammer" target="smithy_l1" start="hammer:relax"/>
  </vgs:block>

  <vgs:block id="mending" actor="smith" time="swords:say:end" composition="APPEND">
    <faceLexeme id="frown" lexeme="LOWER_BROWS"/>
    <speech id="say" vgs:text="smithy.mending" start="frown:attackPeak"/>
    <head id="weary" lexeme="NOD" amount="0.3" stroke="say:always"/>
    <gesture id="afar" lexeme="PRESENT" mode="LEFT_HAND" stroke="say:sea"/>
    <pointing id="point" target="guide:chest" mode="RIGHT_HAND" stroke="say:mail"/>
  </vgs:block>

  <vgs:block id="earned" actor="guide" time="mending:say:end">
    <faceLexeme id="smile" lexeme="SMILE" amount="0.8" relax="say:end"/>
    <speech id="say" vgs:text="smithy.earned" start="smile:attackPeak"/>
    <head id="nod" lexeme="NOD" amount="0.4" stroke="say:earned"/>
    <gesture id="proud" lexeme="SELF" stroke="say:earned"/>
  </vgs:block>

  <vgs:block id="turn" actor="smith" time="earned:say:end">
    <gazeShift id="look" target="ego" influence="WHOLE"/>
    <speech id="say" vgs:text="smithy.stranger" start="look:end"/>
    <head id="nod" lexeme="NOD" amount="0.4" stroke="say:you"/>
    <gesture id="shrug" lexeme="SHRUG" stroke="say:guess"/>
  </vgs:block>

  <vgs:block id="listen" actor="guide" time="turn:say:you">
    <postureShift id="easy">
      <pose part="ARMS" lexeme="ARMS_AKIMBO"/>
    </postureShift>
  </vgs:block>

  <vgs:block id="farewell" actor="smith" time="turn:say:end" composition="APPEND">
    <faceLexeme id="smile" lexeme="SMILE" amount="0.7" relax="say:end"/>
    <speech id="say" vgs:text="smithy.farewell" start="smile:attackPeak"/>
    <gesture id="beat" lexeme="BEAT" mode="LEFT_HAND" stroke="say:somebody"/>
    <gesture id="proud" lexeme="SELF" mode="RIGHT_HAND" stroke="say:me"/>
  </vgs:block>

  <vgs:block id="amused" actor="guide" time="farewell:say:me">
    <gazeShift id="look" target="ego" influence="WHOLE"/>
    <faceLexeme id="smile" lexeme="SMILE" amount="0.6"/>
  </vgs:block>

  <vgs:block id="resume" actor="smith" time="farewell:say:end" composition="APPEND">
    <vgs:grasp id="take" prop="hammer"/>
  </vgs:block>

</vgs:script>
